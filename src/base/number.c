/*
 * Small integers are copied from a table, and others are written two digits at a time. A real is
 * scaled by a power of ten and written as an integer, unless it needs an exponent.
 */
#include "base/number.h"

#include "base/problem.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FRACTION_DIGITS = 24 /* more than any real without an exponent has */
};

small_integer small_integers[SMALL_INTEGER_MAX - SMALL_INTEGER_MIN + 1];

static char digit_pairs[100][2];

/* Every power of ten that a double holds exactly. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Writes backwards from `end`, and returns the start. */
static char *put_digits_before(char *end, uint64_t value)
{
    for (; value >= 100; value /= 100)
        memcpy(end -= 2, digit_pairs[value % 100], 2);
    memcpy(end -= 2, digit_pairs[value], 2);
    return end + (value < 10);
}

char *put_large_integer(char *at, int64_t value)
{
    char digits[NUMBER_TEXT_MAX];
    char *end = digits + sizeof digits;
    char *start = put_digits_before(end, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
    if (value < 0)
        *--start = '-';
    return mempcpy(at, start, (size_t)(end - start));
}

__attribute__((constructor(BEFORE_OTHER_CONSTRUCTORS))) static void fill_tables(void)
{
    for (int i = 0; i < 100; i++) {
        digit_pairs[i][0] = (char)('0' + i / 10);
        digit_pairs[i][1] = (char)('0' + i % 10);
    }
    for (int value = SMALL_INTEGER_MIN; value <= SMALL_INTEGER_MAX; value++) {
        char text[NUMBER_TEXT_MAX] = {0};
        small_integer *entry = &small_integers[value - SMALL_INTEGER_MIN];
        entry->length = (uint8_t)(put_large_integer(text, value) - text);
        memcpy(entry->text, text, sizeof entry->text);
    }
}

static inline void put_four_digits(char *at, uint32_t value)
{
    memcpy(at, digit_pairs[value / 100], 2);
    memcpy(at + 2, digit_pairs[value % 100], 2);
}

static inline void put_eight_digits(char *at, uint32_t value)
{
    put_four_digits(at, value / 10000);
    put_four_digits(at + 4, value % 10000);
}

/* Writes digits / 10^decimals. Its whole part is `whole`, and its fraction must not be 0. */
static char *put_decimal(char *at, int64_t whole, int64_t digits, int decimals)
{
    const uint64_t eight_digits = 100000000;
    uint64_t fraction =
        (uint64_t)(whole > 0 ? digits - whole * (int64_t)powers_of_ten[decimals] : digits);
    /* The fraction ends at the middle, so that its last `decimals` digits copy at a fixed size. */
    char padded[2 * FRACTION_DIGITS];
    memset(padded, '0', sizeof padded);
    char *middle = padded + FRACTION_DIGITS;
    put_eight_digits(middle - 8, (uint32_t)(fraction % eight_digits));
    put_eight_digits(middle - 16, (uint32_t)(fraction / eight_digits % eight_digits));
    memcpy(middle - 18, digit_pairs[fraction / eight_digits / eight_digits], 2);

    char *point = put_integer(at, whole);
    *point = '.';
    memcpy(point + 1, middle - decimals, FRACTION_DIGITS);
    char *end = point + 1 + decimals;
    while (end[-1] == '0')
        end--;
    return end;
}

static char *put_with_exponent(char *at, double value)
{
    int length = snprintf(at, NUMBER_TEXT_MAX, "%.15g", value);
    if (strtod(at, NULL) != value)
        length = snprintf(at, NUMBER_TEXT_MAX, "%.17g", value);
    return at + length;
}

char *put_real(char *at, double value)
{
    double magnitude = fabs(value);
    if (magnitude < 1e15 && value == (double)(int64_t)value)
        return put_integer(at, (int64_t)value);
    if (magnitude < 1e-5 || magnitude >= 1e15)
        return put_with_exponent(at, value);
    if (value < 0)
        *at++ = '-';

    /* Scale to 15 digits before the point. Dividing back rounds just as a reader would. */
    int decimals = magnitude >= 1 ? 14 : 19;
    while (decimals > 0 && magnitude * powers_of_ten[decimals] >= 1e15)
        decimals--;
    int64_t digits = (int64_t)(magnitude * powers_of_ten[decimals] + 0.5);
    if ((double)digits / powers_of_ten[decimals] == magnitude)
        return put_decimal(at, (int64_t)magnitude, digits, decimals);

    /* 17 digits are more than a double holds: fma gives the part that the product lost. */
    decimals += 2;
    double product = magnitude * powers_of_ten[decimals];
    double lost = fma(magnitude, powers_of_ten[decimals], -product);
    digits = (int64_t)product + (int64_t)(lost + copysign(0.5, lost));
    return put_decimal(at, (int64_t)magnitude, digits, decimals);
}
