#include "report/server.h"

#include <dlfcn.h>
#include <netinet/in.h>
#include <sys/random.h>
#include <unistd.h>

#ifdef HAVE_MICROHTTPD
#include <microhttpd.h>

#define LIBRARY "libmicrohttpd.so.12"
#define LIBRARY_FUNCTIONS(X)                                                                                           \
    X(start_daemon)                                                                                                    \
    X(stop_daemon)                                                                                                     \
    X(run_wait)                                                                                                        \
    X(lookup_connection_value)                                                                                         \
    X(get_connection_values_n)                                                                                         \
    X(create_response_from_buffer) X(add_response_header) X(queue_response) X(destroy_response)
#else
#define LIBRARY_FUNCTIONS(X)
#endif

/* A request's address and headers must fit in CONNECTION_BYTES. */
enum { TOKEN_BYTES = 16, CONNECTION_BYTES = 256 << 10, IDLE_SECONDS = 60, MOST_CONNECTIONS = 128 };

struct Server {
    Responder *respond;
    void *context;
    uint16_t port;
    char token[2 * TOKEN_BYTES + 1];
    char address[96];
    struct MHD_Daemon *daemon;
#define DECLARE(name) __typeof__(MHD_##name) *(name);
    LIBRARY_FUNCTIONS(DECLARE)
};

uint16_t server_port(const Server *server) {
    return server->port;
}

const char *server_address(const Server *server) {
    return server->address;
}

#ifdef HAVE_MICROHTTPD

/* It stays loaded, since GnuTLS cannot safely be unloaded. */
static bool load_library(Server *server, Error *error) {
    void *library = dlopen(LIBRARY, RTLD_NOW);
    bool ok = library || (library = dlopen(MICROHTTPD_FOLDER "/" LIBRARY, RTLD_NOW));
#define LOAD(name) ok = ok && (*(void **)&server->name = dlsym(library, "MHD_" #name));
    LIBRARY_FUNCTIONS(LOAD)
    return ok || error_set(error, "cannot load libmicrohttpd: %s", dlerror()) ||
           error_hint(error, "Install it, or write a page with skep profile --report.");
}

static bool make_token(Server *server, Error *error) {
    unsigned char bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return error_system(error, "cannot make a token");
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        g_snprintf(server->token + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

/* Takes the same time wherever the first difference lies. */
static bool is_token(const Server *server, const char *given) {
    if (!given || strlen(given) != 2 * TOKEN_BYTES)
        return false;
    int difference = 0;
    for (size_t i = 0; i < 2 * TOKEN_BYTES; i++)
        difference |= given[i] ^ server->token[i];
    return difference == 0;
}

/* Any port will do, since a tunnel may start from another. */
static bool is_local_host(const char *host) {
    return host && g_regex_match_simple("^(localhost|127\\.0\\.0\\.1|\\[::1\\])(:[0-9]{1,5})?\\z", host,
                                        G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static enum MHD_Result add_parameter(void *context, UNUSED enum MHD_ValueKind kind, const char *name,
                                     UNUSED size_t name_length, const char *value, size_t length) {
    Request *request = context;
    pool_append(request->pool, request->parameters, request->count, ((Parameter){name, {value ? value : "", length}}));
    return MHD_YES;
}

static void refuse(Reply *reply, HttpStatus status, const char *reason) {
    reply->status = status;
    g_string_append(reply->body, reason);
}

static void answer(const Server *server, struct MHD_Connection *connection, const char *path, const char *method,
                   Reply *reply) {
    if (!is_local_host(server->lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST))) {
        refuse(reply, HTTP_FORBIDDEN, "This server answers only to localhost.\n");
    } else if (!is_token(server, server->lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token"))) {
        refuse(reply, HTTP_FORBIDDEN, "Open the whole address that skep explore printed, with its token.\n");
    } else if (strcmp(method, MHD_HTTP_METHOD_GET) != 0) {
        refuse(reply, HTTP_BAD_METHOD, "This server only reads.\n");
    } else {
        Request request = {.path = path, .pool = pool_create()};
        server->get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, add_parameter, &request);
        server->respond(server->context, &request, reply);
        pool_destroy(request.pool);
    }
}

static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path, const char *method,
                              UNUSED const char *version, UNUSED const char *upload, UNUSED size_t *upload_size,
                              UNUSED void **state) {
    const Server *server = context;
    g_autoptr(GString) body = g_string_new(NULL);
    Reply reply = {HTTP_OK, "text/plain; charset=utf-8", body};
    answer(server, connection, path, method, &reply);
    struct MHD_Response *response = server->create_response_from_buffer(body->len, body->str, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    const char *const headers[][2] = {{"Content-Type", reply.type},          {"Allow", "GET"},
                                      {"Cache-Control", "no-store"},         {"Referrer-Policy", "no-referrer"},
                                      {"X-Content-Type-Options", "nosniff"}, {"X-Frame-Options", "DENY"}};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        server->add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = server->queue_response(connection, reply.status, response);
    server->destroy_response(response);
    return result;
}

static bool start(Server *server, Error *error) {
    struct sockaddr_in address = {AF_INET, htons(server->port), {htonl(INADDR_LOOPBACK)}, {0}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, MOST_CONNECTIONS) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        error_record_system(error, "cannot listen on port %d", server->port);
        if (listener >= 0)
            close(listener);
        return error_hint(error, "Leave out --port to get one that is free.");
    }
    server->port = ntohs(address.sin_port);
    g_snprintf(server->address, sizeof server->address, "http://127.0.0.1:%d/?token=%s", server->port, server->token);
    server->daemon = server->start_daemon(MHD_USE_AUTO, 0, NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET,
                                          listener, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
                                          MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                                          MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_END);
    return server->daemon || error_set(error, "cannot start the web server");
}

Server *server_open(uint16_t port, Responder *respond, void *context, Error *error) {
    Server *server = g_new(Server, 1);
    *server = (Server){.respond = respond, .context = context, .port = port};
    if (load_library(server, error) && make_token(server, error) && start(server, error))
        return server;
    g_free(server);
    return NULL;
}

void server_close(Server *server) {
    server->stop_daemon(server->daemon);
    g_free(server);
}

void server_wait(Server *server, int milliseconds) {
    server->run_wait(server->daemon, milliseconds);
}

#else

Server *server_open(UNUSED uint16_t port, UNUSED Responder *respond, UNUSED void *context, Error *error) {
    error_record(error, ERROR_GENERAL, "this build of skep cannot serve pages");
    error_record_hint(error, "Install libmicrohttpd and build it again, or write a page with skep profile --report.");
    return NULL;
}

void server_close(UNUSED Server *server) {
}

void server_wait(UNUSED Server *server, UNUSED int milliseconds) {
}

#endif
