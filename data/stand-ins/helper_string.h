/* Lockstep's stand-in for the header of this name in NVIDIA's samples: options such as -n=4. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <string>
#include <strings.h>
#include <unistd.h>

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

/* What follows the option's name and its "=", or NULL if it was not given. */
inline const char *lockstep_option(int argc, const char **argv, const char *name)
{
    size_t length = strcspn(name, "=");
    for (int i = argc - 1; i > 0; i--) {
        const char *word = argv[i] + strspn(argv[i], "-");
        if (strncasecmp(word, name, length) == 0 && (!word[length] || word[length] == '='))
            return word + length + (word[length] == '=');
    }
    return NULL;
}

inline bool checkCmdLineFlag(int argc, const char **argv, const char *name)
{
    return lockstep_option(argc, argv, name) != NULL;
}

inline int getCmdLineArgumentInt(int argc, const char **argv, const char *name)
{
    const char *value = lockstep_option(argc, argv, name);
    return value ? atoi(value) : 0;
}

inline float getCmdLineArgumentFloat(int argc, const char **argv, const char *name)
{
    const char *value = lockstep_option(argc, argv, name);
    return value ? (float)atof(value) : 0;
}

inline bool getCmdLineArgumentString(int argc, const char **argv, const char *name, char **value)
{
    *value = const_cast<char *>(lockstep_option(argc, argv, name));
    return *value != NULL;
}

/* In the working folder, or in its "data". */
inline char *sdkFindFilePath(const char *name, const char *)
{
    std::string in_data = std::string("data/") + name;
    if (access(name, R_OK) == 0)
        return strdup(name);
    return access(in_data.c_str(), R_OK) == 0 ? strdup(in_data.c_str()) : NULL;
}
