// What a user's kernel gets on either device, in place of the headers that it names.
#pragma once

typedef unsigned int uint;
typedef unsigned short ushort;

#define DYNAMIC_SHARED(type, name) PRELUDE_DYNAMIC_SHARED(type, name)

// Courses still teach these, though C++17 has no register and cards since Volta have only the
// _sync forms.
#define register
#define __shfl(...) __shfl_sync(0xFFFFFFFFu, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(0xFFFFFFFFu, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(0xFFFFFFFFu, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(0xFFFFFFFFu, __VA_ARGS__)
#define __ballot(vote) __ballot_sync(0xFFFFFFFFu, vote)
#define __any(vote) __any_sync(0xFFFFFFFFu, vote)
#define __all(vote) __all_sync(0xFFFFFFFFu, vote)
