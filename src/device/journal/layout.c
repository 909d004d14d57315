/* Which members of each record point at strings and bytes. */
#include "device/journal/layout.h"

static guint find_files(JournalPlace *place, const char **strings[])
{
    for (guint i = 0; i < JOURNAL_PLACE_LINES; i++)
        strings[i] = &place->lines[i].file;
    return JOURNAL_PLACE_LINES;
}

static guint find_names(JournalAccess *access, const char **strings[])
{
    guint count = 0;
    strings[count++] = &access->name;
    strings[count++] = &access->part;
    strings[count++] = &access->parameter;
    strings[count++] = &access->length_name;
    return count;
}

guint journal_record_find_strings(JournalRecord *record, const char **strings[JOURNAL_MOST_STRINGS])
{
    guint count = 0;
    switch (record->kind) {
    case JOURNAL_DEVICE:
        strings[count++] = &record->device.name;
        break;
    case JOURNAL_ALLOCATION:
        strings[count++] = &record->allocation.name;
        break;
    case JOURNAL_COPY:
        strings[count++] = &record->copy.call;
        break;
    case JOURNAL_LAUNCH:
        strings[count++] = &record->launch.kernel;
        break;
    case JOURNAL_STRAY:
        count = find_files(&record->stray.place, strings);
        count += find_names(&record->stray.access, strings + count);
        break;
    case JOURNAL_STOP:
        count = find_files(&record->stop.place, strings);
        count += find_names(&record->stop.access, strings + count);
        strings[count++] = &record->stop.detail;
        break;
    case JOURNAL_HAZARD:
        count = find_files(&record->hazard.place, strings);
        count += find_files(&record->hazard.other, strings + count);
        count += find_files(&record->hazard.third, strings + count);
        count += find_names(&record->hazard.access, strings + count);
        strings[count++] = &record->hazard.not_finite.operation;
        strings[count++] = &record->hazard.not_finite.first_operation;
        break;
    case JOURNAL_USAGE:
        count = find_files(&record->usage.place, strings);
        break;
    case JOURNAL_FAILURE:
        strings[count++] = &record->failure.call;
        strings[count++] = &record->failure.kernel;
        strings[count++] = &record->failure.error_name;
        strings[count++] = &record->failure.error_text;
        break;
    case JOURNAL_LACK:
        count = find_files(&record->lack.place, strings);
        strings[count++] = &record->lack.what;
        break;
    case JOURNAL_GUESS:
        count = find_files(&record->guess.place, strings);
        break;
    case JOURNAL_STAND_IN:
        strings[count++] = &record->stand_in.call;
        break;
    case JOURNAL_CRASH:
        strings[count++] = &record->crash.call;
        break;
    case JOURNAL_ON_HOST:
        count = journal_on_host_find_strings(&record->on_host, strings);
        break;
    case JOURNAL_TRAFFIC:
        count = journal_traffic_find_strings(&record->traffic, strings);
        break;
    case JOURNAL_ROUNDING:
        strings[count++] = &record->rounding.line.file;
        strings[count++] = &record->rounding.name;
        break;
    default:
        break;
    }
    return count;
}

const guint8 **journal_record_find_bytes(JournalRecord *record, guint64 *size)
{
    switch (record->kind) {
    case JOURNAL_SNAPSHOT:
        *size = record->snapshot.size;
        return &record->snapshot.bytes;
    case JOURNAL_TRAFFIC:
        *size = record->traffic.size;
        return &record->traffic.bytes;
    case JOURNAL_ROUNDING:
        *size = record->rounding.size;
        return &record->rounding.bytes;
    default:
        *size = 0;
        return NULL;
    }
}
