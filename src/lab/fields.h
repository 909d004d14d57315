/* Private to this folder: the elements of a lab file. */
#pragma once

#include "lab/field.h"

/* The members of a Lab, in the order of the file. */
extern const Field lab_fields[];
