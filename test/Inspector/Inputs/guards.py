"""Asks an inspector what a web page or a broken client would, and prints the answers."""

import json

from live import Connection, inspected, session
from programs import eventually, finish

with inspected("until-eof.js") as (program, url):
    print("list:", Connection(url, "/json/list").answer().replace(url, "URL"))
    print("version:", Connection(url, "/json/version").answer())
    print("rebound name:", Connection(url, "/json/list", Host="example.test").answer())
    print("foreign origin:", Connection(url, Origin="http://example.test").answer())
    print("opaque origin:", Connection(url, Origin="null").answer())
    print("image:", Connection(url, "/debug/pprof/profile", Sec_Fetch_Site="cross-site").answer())
    print("wrong id:", Connection(url + "0").answer())
    print("a path:", Connection(url, "/../until-eof.js").answer())
    print("not HTTP:", Connection(url, "a b c").answer())
    print("too long:", Connection(url, "/debug/pprof/profile?seconds=3601").answer())
    print("DevTools:", Connection(url, Origin="devtools://devtools").answer())

    first, second = session(url), session(url)
    first.send("{")
    print("malformed:", first.receive())
    first.call("Tracing.start")
    print("second client:", second.call("Profiler.start"))
    print("scraper:", Connection(url, "/debug/pprof/profile").answer())

    def can_record() -> bool:
        return "result" in second.call("Profiler.start") and "result" in second.call(
            "Profiler.stop"
        )

    first.close()
    eventually(can_record)
    print("a vanished client has let go")

    scraper = Connection(url, "/debug/pprof/profile?seconds=3600")
    # The server has one thread, so by this answer it has read the earlier request.
    Connection(url, "/json/version").answer()
    assert not can_record()
    scraper.close()
    eventually(can_record)
    print("a vanished scraper has let go")

    deaf = session(url)
    deaf.socket.settimeout(1)
    try:
        while True:
            deaf.send(json.dumps({"id": 1, "method": "x" * 500_000}))
    except TimeoutError:
        print("a client that never reads is no longer read:", second.call("Runtime.enable"))
    deaf.close()

    huge = session(url)
    huge.socket.sendall(b"\x81\xff" + (2 << 20).to_bytes(8, "big") + bytes(4))
    print("huge message:", huge.receive())
    huge.close()

    crowd = [Connection(url) for _ in range(33)]
    print("crowd:", sorted({connection.status() for connection in crowd}))
    for connection in [second, *crowd]:
        connection.close()
    finish(program)
