/* A socket between processes of one user on one machine, over which open files can be handed. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Each of these gives -1 or false on failure, with errno set. */

/* Sets `*name` to where others can connect; free it with g_free(). */
int channel_listen(char **name);
/* These two refuse a process of another user. */
int channel_accept(int listener, pid_t *peer);
int channel_connect(const char *name);

/* Hands over standard input, output and error, which replace the receiver's. */
bool channel_send_streams(int channel);
bool channel_receive_streams(int channel);
