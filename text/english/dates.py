"""The English words of dates. In these lists, `/` joins alternatives and `_` the words of one phrase."""

MONTHS = (
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep october/oct "
    "november/nov december/dec"
)
WEEKDAYS = "monday tuesday/tues wednesday/weds thursday/thurs friday/fri saturday sunday"
SHORT_WEEKDAYS = "mon tue wed thu fri sat sun"
STEPS = "last/past/this_past this next/coming/this_coming"
NEAR_DAYS = (
    "day_before_yesterday yesterday/last_night today/tonight/this_morning/this_afternoon/this_evening tomorrow "
    "day_after_tomorrow"
)
FILLERS = (
    "on in at of the during around about on_or_about on_or_around approximately back just only sometime some_time "
    "early earlier late later mid middle beginning start end as_early_as as_recently_as as_late_as as_of dated "
    "morning afternoon evening night overnight noon midday midnight dawn early_hours morning_hours evening_hours "
    "small_hours local_time eastern_time pacific_time month_of year_of the_year"
)
PARTS = (
    "spring summer autumn fall first_half second_half first_quarter second_quarter third_quarter fourth_quarter "
    "last_quarter q_1 q_2 q_3 q_4 first_week second_week third_week last_week_of first_days last_days final_days"
)
"""Parts of a month or year, which say no more than the month or year that they are part of."""

NAMED_DAYS = "black good cyber easter patch super giving ash palm bloody"
"""Before a weekday, these make it the name of one day in the year or month."""
