/* A web server for one person on a machine that others share. Everything here is local.
 *
 * It listens on the loopback interface only. It answers only GET requests that carry its random token and name the
 * local host, which keeps out other users of the machine and other sites in the browser. It has no thread: requests are
 * answered one by one within server_wait(). */
#pragma once

#include "base/error.h"
#include "column/value.h"

#include <glib.h>

typedef struct Server Server;

/* Of the address's query, decoded. The value has a terminator, but may hold zero bytes too. */
typedef struct Parameter {
    const char *name;
    Text value;
} Parameter;

typedef struct Request {
    const char *path;
    size_t count;
    Parameter *parameters; /* in their order */
    Pool *pool;
} Request;

typedef enum HttpStatus {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_BAD_METHOD = 405,
    HTTP_FAILED = 500,
} HttpStatus;

/* Starts as HTTP_OK and empty plain text. */
typedef struct Reply {
    HttpStatus status;
    const char *type;
    GString *body;
} Reply;

typedef void Responder(void *context, const Request *request, Reply *reply);

/* Port 0 asks for any that is free. */
Server *server_open(uint16_t port, Responder *respond, void *context, Error *error);
void server_close(Server *server);

uint16_t server_port(const Server *server);
/* With the token. */
const char *server_address(const Server *server);

/* Answers what comes within that time. */
void server_wait(Server *server, int milliseconds);
