#include "base/calendar.h"

#include "base/integer.h"

static int64_t leap_years_until(int64_t year)
{
    return floor_div(year, 4) - floor_div(year, 100) + floor_div(year, 400);
}

int64_t day_of_date(struct date date)
{
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    int64_t leap_days =
        leap_years_until(date.month > 2 ? date.year : date.year - 1) - leap_years_until(1969);
    return (date.year - 1970) * INT64_C(365) + leap_days +
           days_before[clamp64(date.month, 1, 13) - 1] + date.day - 1;
}

struct date date_of_day(int64_t day)
{
    /* 400 years have 146,097 days. The estimate is the right year, or up to two after it. */
    struct date date = {1971 + floor_div(day * 400, 146097), 1, 1};
    while (day_of_date(date) > day)
        date.year--;
    date.month = 12;
    while (date.month > 1 && day_of_date(date) > day)
        date.month--;
    date.day += day - day_of_date(date);
    return date;
}

int days_in_month(int year, int month)
{
    return day_of_date((struct date){year, month + 1, 1}) -
           day_of_date((struct date){year, month, 1});
}

int weekday_of_day(int64_t day)
{
    return floor_mod(day + 4, 7); /* 1970-01-01 was a Thursday */
}
