/* The commands, one a file. Each returns the exit status. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

int export_command(int argc, char **argv);
int generate_command(int argc, char **argv);
int load_command(int argc, char **argv); /* built only with libcurl */
int query_command(int argc, char **argv);
int render_command(int argc, char **argv);
int rules_command(int argc, char **argv);

#endif
