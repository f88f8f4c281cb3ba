"""The tests of live maps, with PostgreSQL as the store."""

import test_live
import test_live_crash
import test_live_edits
import test_live_events
from postgres_support import PostgresCase


class Writing(PostgresCase, test_live.Writing):
    pass


class Access(PostgresCase, test_live.Access):
    pass


class Edits(PostgresCase, test_live_edits.Edits):
    pass


class Events(PostgresCase, test_live_events.Events):
    pass


class Crashes(PostgresCase, test_live_crash.Crashes):
    pass
