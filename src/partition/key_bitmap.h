/* A set of keys as one bit per possible key: DISTINCT for small key spaces. */
#pragma once

#include "column/stream.h"
#include "partition/runtime.h"

typedef struct KeyBitmap KeyBitmap;

/* It never takes more than `most_bytes`. `types` is borrowed for the life of the bitmap. */
KeyBitmap *key_bitmap_create(Memory *memory, const Type *const *types, size_t width, size_t most_bytes);
void key_bitmap_destroy(KeyBitmap *bitmap);

/* Local. If these keys would make the bitmap too large, `*added` is false, and only key_bitmap_emit() may follow. */
bool key_bitmap_add(KeyBitmap *bitmap, const Vector *keys, size_t rows, bool *added, Error *error);

/* Collective. If that is cheaper than exchanging the keys, agrees on one layout, ORs all ranks' bitmaps, leaves each
 * rank an equal part of the key space, and sets `*united`. Only key_bitmap_emit() may follow. */
bool key_bitmap_unite(KeyBitmap *bitmap, Runtime *runtime, bool *united, Error *error);

/* Local. Pushes each key once, until the sink is full. */
bool key_bitmap_emit(KeyBitmap *bitmap, Sink *sink, Error *error);
