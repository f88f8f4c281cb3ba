/* hexmap load measures a running hexmapd under load. It is built only with libcurl. */
#ifndef TOOL_LOAD_LOAD_H
#define TOOL_LOAD_LOAD_H

int load_command(int argc, char **argv);

#endif
