/*
 * Declares every command. A small command is a file in this folder, and a large one has a folder
 * of its own. Each takes its part of the command line, and returns the exit status.
 */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

#include "tool/align/align.h"
#include "tool/load/load.h"
#include "tool/render/render.h"

int export_command(int argc, char **argv);
int generate_command(int argc, char **argv);
int query_command(int argc, char **argv);
int rules_command(int argc, char **argv);

#endif
