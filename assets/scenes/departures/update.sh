# shellcheck shell=sh
# Usage: sh update.sh
#
# Replaces departures.json every 5 seconds with invented trains. For a real board, make
# `departures` print your own data, for example with curl.
set -u
cd "$(dirname "$0")" || exit

# Prints train number $1, which leaves $1 * 3 minutes after midnight.
train() {
    number=$(($1 % 480))
    set -- "Northhaven:Mill Cross" "Airport:Exhibition Halls" "Eastcliff:Stonebridge" \
        "Harbour:Old Town" "Lakeside:Fern Valley" "University:Museum Square" \
        "West Sands:Heath Junction" "Highmoor:Alder Green"
    shift $((number % $#))
    delay=0 status="On time"
    if [ $((number % 5)) -eq 2 ]; then
        delay=$((4 + number % 7 + second / 20))
        status="$delay min late"
    fi
    printf '    {"time": "%02d:%02d", "to": "%s", "via": "%s", "platform": %d, ' \
        $((number / 20)) $((number % 20 * 3)) "${1%:*}" "${1#*:}" $((number * 5 % 12 + 1))
    printf '"delay": %d, "status": "%s"}' "$delay" "$status"
}

departures() {
    read -r hour minute second <<END
$(date '+%-H %-M %-S')
END
    next=$((hour * 20 + minute / 3 + 1))
    printf '{\n  "notices": [\n'
    printf '    "Please keep your luggage with you at all times",\n'
    printf '    "The lift to platforms 5 and 6 is closed today",\n'
    printf '    "Trains to the airport leave every 24 minutes"\n'
    printf '  ],\n  "trains": [\n'
    for later in 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15; do
        [ "$later" -eq 0 ] || printf ',\n'
        train $((next + later))
    done
    printf '\n  ]\n}\n'
}

while true; do
    # The rename replaces the file in one step, so the board never reads half of it.
    departures >departures.new && mv departures.new departures.json
    sleep 5
done
