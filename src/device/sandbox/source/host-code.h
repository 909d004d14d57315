/* Private to this folder: follows a program's host code, without running it, as far as a launch. */
#pragma once

#include "device/sandbox/program.h"
#include "device/sandbox/source/unit.h"

/* name<template arguments><<<configuration>>>(arguments) */
typedef struct {
    const SourceToken *name;
    SourceTokens template_arguments, configuration, arguments;
} LaunchSite;

/* The first launch of this kernel, passing over those in a branch that is known not to run. */
gboolean launch_site_find(const SourceUnit *unit, const char *kernel, LaunchSite *site);

/* What is known of the variables at one place in the program. */
typedef struct HostState HostState;

HostState *host_state_new(const SourceUnit *unit);
void host_state_free(HostState *state);

/* Gives a variable or a macro a value that no assignment changes. */
void host_state_impose(HostState *state, const char *name, double number);

/* Asks `namer` about each name, such as B.width, that nothing was imposed on. */
void host_state_set_namer(HostState *state, HostNamer namer, gconstpointer data);

/* Marks as stale whatever is computed from another variable with this value. */
void host_state_retire(HostState *state, double number);

/* Reads the file's variables and then the function that holds `place`, up to there. */
void host_state_run_to(HostState *state, const SourceToken *place);

ConstantValue host_state_value(HostState *state, SourceTokens expression);
ConstantValue host_state_variable(HostState *state, const char *name);
void host_state_dim3(HostState *state, SourceTokens expression, ConstantValue sizes[3]);

/* The variable that `name` was copied from, or NULL. */
const char *host_state_origin(const HostState *state, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostState, host_state_free)
