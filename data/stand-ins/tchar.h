/* Lockstep's stand-in for Windows' header of this name, with narrow characters. */
#pragma once

typedef char _TCHAR, TCHAR;
#define _tmain main
#define _tprintf printf
#define _T(text) text
