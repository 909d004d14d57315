/* The commands that belong to no one lab. */
#pragma once

#include "cli/cli.h"

Status devices_command(const Command *command, char **arguments);
Status bench_command(const Command *command, char **arguments);
