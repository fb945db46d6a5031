import sys

from greenhouse import alerts, database, plans, readings, sensors, zones

command = sys.argv[1]
if command == "water":
    zones.Zone("north", ["b", "A"]).open_all()
elif command == "history":
    print(readings.summary(readings.Readings([{"sensor": "t1"}]), "t1"))
elif command == "stale":
    print(sensors.is_stale("2025-05-01T10:00:00+00:00"))
elif command == "alert":
    alerts.EmailChannel("grower@example.com").send("frost")
elif command == "plan":
    print(plans.daily_litres(plans.merged({"litres": 3})))
elif command == "db":
    database.Database().save("t1", 21.5)
elif command == "pair":
    print(sensors.latest(["t1 21.5 C"]))
elif command == "prune":
    all_zones = zones.Zones()
    for zone in all_zones.idle():
        all_zones.retire(zone)
elif command == "path":
    print(plans.load("tomato"))
