/* hexmap render draws a map, and a query's answer, as SVG. */
#ifndef TOOL_RENDER_RENDER_H
#define TOOL_RENDER_RENDER_H

int render_command(int argc, char **argv);

#endif
