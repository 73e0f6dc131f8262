/* A spool as its pages, for this folder's exchanges. */
#pragma once

#include "partition/exchange.h"
#include "partition/spool.h"

/* Moves the pages into `outbox`, under `label`, and leaves the spool empty. */
void spool_post(Spool *spool, size_t label, GArray *outbox);

/* Takes over a page from another rank. Follow the last with spool_order_pages(). */
void spool_adopt(Spool *spool, Page *page);

/* Puts the pages in the order of the ranks that they came from. */
void spool_order_pages(Spool *spool);
