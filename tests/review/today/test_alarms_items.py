import subprocess

from muster.review.item import Urgency
from muster.review.today import alarms_items
from muster.setup.heartbeat import Heartbeat, read_heartbeat, review_opened, write_heartbeat
from muster.setup.last_seen import write_mark


def ran(home, clock, **facts):
    write_heartbeat(home, Heartbeat(clock.now, clock.now, whole=clock.now, **facts))


def text_of(item):
    return "\n".join(line.text for section in item.detail() for line in section.lines)


def test_what_was_never_set_up_is_no_alarm(home):
    assert alarms_items.items(home) == []


def test_a_late_night_comes_first_and_speaks_for_what_it_would_have_run(home, clock, configure):
    configure('[[night.watch]]\nname = "sync"\nfile = "~/done"\n')
    ran(home, clock)
    write_mark(home, "backup", error="")
    clock.advance(days=4)
    night, sync = alarms_items.items(home)
    assert (night.id, night.urgency, sync.id) == ("night", Urgency.ALARM, "sync")
    assert "last ran 4 days ago" in night.title
    assert "muster schedule install" in text_of(night)


def test_a_failed_stage_is_one_alarm_with_its_error(home, clock):
    ran(home, clock, failed={"backup": "over quota"})
    write_mark(home, "backup", error="over quota")
    (night,) = alarms_items.items(home)
    assert "backup: over quota" in text_of(night)


def test_one_key_starts_the_night(home, clock, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)))
    ran(home, clock, failed={"lint": "unmounted"})
    alarms_items.items(home)[0].choices[0].run()
    assert started[0].wait() == 0
    assert read_heartbeat(home).failed == {}


def test_an_unread_review_says_so_in_the_sitting_that_ends_it(home, clock):
    since = clock.now
    clock.advance(days=4)
    ran(home, clock, urgent=1, urgent_since=since)
    review_opened(home)
    assert ["waited 4 days unread" in item.title for item in alarms_items.items(home)] == [True]
    review_opened(home)
    assert alarms_items.items(home) == []


def test_hooks_that_vanished_are_an_alarm_that_installs_them_again(home, muster):
    (home.user / ".claude").mkdir()
    muster("init", "--hooks", "--yes")
    (home.user / ".claude" / "settings.json").write_text("{}")
    (alarm,) = alarms_items.items(home)
    assert alarm.title.startswith("claude hooks are not working")
    alarm.choices[0].run().accept()
    assert alarms_items.items(home) == []
