#include "config/settings.h"

#include <strings.h>

const struct setting_row setting_rows[SETTINGS] = {
#define SETTING(id, kind, argument, help) {"OCL_" #id, #id, KIND_##kind, argument, help},
#define VARIABLE(id, kind, argument, help) {#id, NULL, KIND_##kind, argument, help},
#include "config/settings.def"
};
struct setting_value settings[SETTINGS];

/* Not tolower, which follows the host's locale. */
static char fold(char c, char separator)
{
    if (c == '_' || c == '-')
        return separator;
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

enum setting setting_find(const char *key)
{
    for (enum setting id = 0; id < SETTINGS; id++) {
        const char *name = setting_rows[id].key;
        for (size_t i = 0; name && fold(name[i], '_') == fold(key[i], '_'); i++)
            if (!name[i])
                return id;
    }
    return SETTINGS;
}

const char *setting_key(enum setting id, char separator)
{
    TEXT(key);
    for (const char *at = setting_rows[id].key; *at; at++)
        text_char(&key, fold(*at, separator));
    return keep_text(&key);
}

/* The index of `text` among the |-separated `choices`. */
static bool choose(const char *choices, const char *text, uint64_t *index)
{
    for (*index = 0; *choices; ++*index) {
        size_t size = strcspn(choices, "|");
        if (strncasecmp(choices, text, size) == 0 && !text[size])
            return true;
        choices += size + (choices[size] == '|');
    }
    return false;
}

static bool parse_bool(const char *text, uint64_t *value)
{
    uint64_t index;
    *value = choose("1|yes|on|true|y|t", text, &index);
    return *value || choose("0|no|off|false|n|f", text, &index);
}

/* Not strtod, which follows the host's locale. */
static bool parse_seconds(const char *text, uint64_t *ns)
{
    uint64_t unit = SECOND;
    size_t whole = strspn(text, "0123456789");
    *ns = whole && whole <= 8 ? strtoull(text, NULL, 10) * SECOND : 0;
    text += whole;
    if (*text == '.')
        for (text++; *text >= '0' && *text <= '9'; text++)
            *ns += (uint64_t)(*text - '0') * (unit /= 10);
    return !*text && whole <= 8 && *ns;
}

/* "512M", "1.5 GiB": K, M, G and T are powers of 1,024. */
static bool parse_size(const char *text, uint64_t *bytes)
{
    static const char units[] = "kmgt";
    size_t whole = strspn(text, "0123456789");
    uint64_t thousandths = whole && whole <= 15 ? strtoull(text, NULL, 10) * 1000 : 0;
    uint64_t place = 100;
    text += whole;
    for (text += *text == '.'; *text >= '0' && *text <= '9'; text++, place /= 10)
        thousandths += (uint64_t)(*text - '0') * place;
    text += strspn(text, " ");
    const char *unit = *text ? strchr(units, fold(*text, '_')) : NULL;
    uint64_t factor = unit ? UINT64_C(1) << 10 * (unit - units + 1) : 1;
    if (__builtin_mul_overflow(thousandths, factor, bytes))
        return false;
    *bytes /= 1000;
    return *bytes && choose("|b|ib", text + (unit != NULL), &place);
}

const char *setting_parse(enum setting_kind kind, const char *choices, const char *text,
                          uint64_t *number)
{
    *number = 0;
    switch (kind) {
    case KIND_BOOL:
        return parse_bool(text, number) ? NULL : "expected yes or no";
    case KIND_COUNT:
        return parse_bool(text, number) || (text_to_uint(text, number) && *number <= INT32_MAX)
                   ? NULL
                   : "expected a whole number";
    case KIND_SECONDS:
        return parse_seconds(text, number) ? NULL : "expected a number of seconds above 0";
    case KIND_SIZE:
        return parse_size(text, number) ? NULL : "expected a size above 0, such as 500M or 4G";
    case KIND_CHOICE:
        return choose(choices, text, number) ? NULL : keep_format("expected %s", choices);
    default:
        return NULL;
    }
}

bool setting_is_off(const char *text)
{
    uint64_t on;
    return !text || (parse_bool(text, &on) && !on);
}

const char *setting_offer(enum setting id, const char *text, const char *origin, int strength)
{
    const struct setting_row *row = &setting_rows[id];
    struct setting_value value = {*text ? text : NULL, origin, 0, strength};
    const char *wrong = *text ? setting_parse(row->kind, row->argument, text, &value.number) : NULL;
    if (!wrong && strength >= settings[id].strength)
        settings[id] = value;
    return wrong;
}

const char *setting_cite(enum setting id)
{
    const struct setting_value *value = &settings[id];
    if (value->strength >= STRENGTH_VARIABLE)
        return keep_format("%s=%s", value->origin, value->text);
    return keep_format("%s = %s (%s)", setting_key(id, '_'), value->text, value->origin);
}
