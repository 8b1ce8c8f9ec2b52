/* The subcommands. Each takes its own arguments, with "antidiag NAME" first, and returns the exit
 * status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

int run_align(int argc, char **argv);
int run_search(int argc, char **argv);
int run_matrix(int argc, char **argv);
int run_minmax(int argc, char **argv);
int run_sobel(int argc, char **argv);
int run_pi(int argc, char **argv);
int run_info(int argc, char **argv);

#endif
