#include "base/printable.h"

#include <stdio.h>
#include <string.h>

size_t utf8_length(const char *string)
{
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80)
        return 1;
    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    unsigned code = bytes[0] & (0xffU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const unsigned lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    const bool valid = bytes[0] >= 0xc0 && bytes[0] < 0xf8 && code >= lowest[length] &&
                       code <= 0x10ffff && !surrogate;
    return valid ? length : 0;
}

bool is_control_code(const char *string)
{
    const unsigned char *bytes = (const unsigned char *)string;
    return bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

char *put_printable(char *out, const char *string)
{
    while (*string) {
        const size_t length = is_control_code(string) ? 0 : utf8_length(string);
        if (length == 0)
            out += sprintf(out, "\\x%02x", (unsigned char)*string++);
        for (size_t i = 0; i < length; i++)
            *out++ = *string++;
    }
    return out;
}

short_path shorten_path(const char *path)
{
    short_path name;
    const size_t length = strlen(path);
    if (length < sizeof name.text)
        snprintf(name.text, sizeof name.text, "%s", path);
    else
        snprintf(name.text, sizeof name.text, "...%s", path + length - (sizeof name.text - 4));
    return name;
}
