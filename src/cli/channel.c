#include "cli/channel.h"

#include <errno.h>
#include <glib.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { STREAM_COUNT = 3 };

/* The names are in Linux's abstract namespace, which starts them with a zero byte and leaves no file behind. */
#define NAME_OFFSET (offsetof(struct sockaddr_un, sun_path) + 1)

typedef struct Parcel {
    char byte;
    struct iovec vector;
    struct msghdr message;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(STREAM_COUNT * sizeof(int))];
} Parcel;

static int give_up(int descriptor) {
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

int channel_listen(char **name) {
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;
    /* Binding to no name makes the kernel choose a free one. */
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
        listen(listener, SOMAXCONN) != 0 || getsockname(listener, (struct sockaddr *)&address, &length) != 0)
        return give_up(listener);
    *name = g_strndup(address.sun_path + 1, length - NAME_OFFSET);
    return listener;
}

static int check_peer(int channel, pid_t *peer) {
    struct ucred credentials;
    socklen_t length = sizeof credentials;
    if (channel < 0 || getsockopt(channel, SOL_SOCKET, SO_PEERCRED, &credentials, &length) != 0)
        return give_up(channel);
    *peer = credentials.pid;
    errno = EACCES;
    return credentials.uid == geteuid() ? channel : give_up(channel);
}

int channel_accept(int listener, pid_t *peer) {
    return check_peer(accept4(listener, NULL, NULL, SOCK_CLOEXEC), peer);
}

int channel_connect(const char *name) {
    int channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path + 1, name, sizeof address.sun_path - 1);
    socklen_t length = (socklen_t)(NAME_OFFSET + strlen(address.sun_path + 1));
    if (channel < 0 || connect(channel, (struct sockaddr *)&address, length) != 0)
        return give_up(channel);
    pid_t peer;
    return check_peer(channel, &peer);
}

static void prepare(Parcel *parcel) {
    *parcel = (Parcel){.vector = {&parcel->byte, 1}};
    parcel->message = (struct msghdr){.msg_iov = &parcel->vector,
                                      .msg_iovlen = 1,
                                      .msg_control = parcel->control,
                                      .msg_controllen = sizeof parcel->control};
}

bool channel_send_streams(int channel) {
    static const int STREAMS[STREAM_COUNT] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    Parcel parcel;
    prepare(&parcel);
    struct cmsghdr *header = (struct cmsghdr *)parcel.control;
    *header = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof STREAMS), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), STREAMS, sizeof STREAMS);
    return sendmsg(channel, &parcel.message, MSG_NOSIGNAL) == 1;
}

bool channel_receive_streams(int channel) {
    int streams[STREAM_COUNT];
    Parcel parcel;
    prepare(&parcel);
    struct cmsghdr *header = (struct cmsghdr *)parcel.control;
    if (recvmsg(channel, &parcel.message, 0) != 1 || header->cmsg_len != CMSG_LEN(sizeof streams))
        return false;
    memcpy(streams, CMSG_DATA(header), sizeof streams);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (dup2(streams[i], i) < 0 || close(streams[i]) != 0)
            return false;
    return true;
}
