/* Private to the sandbox. */
#pragma once

#include "device/sandbox/exchange.h"

/* Gives a result that stopped the fault that a card would have raised. `signal` is the one that
 * killed the child, or 0. Fails if the child could not so much as load the kernel. */
gboolean stop_explain(SandboxResult *result, const ExchangeReply *reply, const Device *device,
                      double deadline, int signal, GError **error);
