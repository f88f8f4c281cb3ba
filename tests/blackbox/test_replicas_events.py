"""Listeners on a replica whose database changes beneath it, or goes out of reach."""

from live_support import AUTH, raised
from postgres_support import PostgresCase
from test_live_resume import etag, since


class Beneath(PostgresCase):
    def test_a_lost_commit_resets_those_who_heard_of_it(self):
        replica = self.start_with_relay()
        replica.fork("m")
        listeners = [self.listen(replica, "m", query) for query in ("", since(etag(replica, "m")))]
        tables = self.sql("SELECT schemaname || '.' || tablename FROM pg_tables ORDER BY 1").split()
        ours = list(enumerate(each for each in tables if "hexmap" in each))
        self.sql("".join(f"CREATE TABLE public.copy{i} AS TABLE {table};" for i, table in ours))
        replica.patch("m", raised(1))
        self.assertEqual([each.next() for each in listeners], [("patch", 2, raised(1))] * 2)

        replica.relay.silence()
        replica.relay.cut()
        restore = "".join(
            f"DELETE FROM {to}; INSERT INTO {to} TABLE public.copy{i};" for i, to in ours
        )
        self.sql(restore)
        other = self.start()
        self.assertEqual(other.patch("m", raised(2)), 2)
        replica.relay.mend()
        replica.relay.cut()
        self.assertEqual([each.next()[:2] for each in listeners], [("reset", 2)] * 2)
        self.assertEqual(f'"{listeners[1].last_id}"', etag(other, "m"))
        other.patch("m", raised(3))
        self.assertEqual([each.next() for each in listeners], [("patch", 3, raised(3))] * 2)

    def test_streams_of_stored_maps_end_while_the_replica_is_cut_off(self):
        replica = self.start_with_relay("--max-staleness", 3)
        replica.fork("m")
        stored, file = self.listen(replica, "m"), self.listen(replica, "level")
        replica.relay.silence()
        self.assertIsNone(stored.next())
        again = replica.get("/v1/maps/m/events", headers={**AUTH, "Accept": "text/event-stream"})
        self.assertRegex(again.body, b"^retry: .*\n: .*store_unavailable")
        (self.maps / "level.json").unlink()
        replica.reload()
        self.assertEqual(file.next().kind, "deleted")
        replica.relay.mend()
        replica.relay.cut()
