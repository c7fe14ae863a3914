"""The other programs of a lab, in pylsl and pyxdf. Arguments: Sightline's program, and a case."""

import glob
import json
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pylsl
import pyxdf

PROGRAM = sys.argv[1]
RUN = "run mine.toml --participant S --simulate --headless"
TASK = """
from sightline import *
@task(Measure("count"), Measure("age_s"), Measure("heard"))
def run(trial, seconds: float):
    trial.show("ball", trial.ahead(2))
    trial.wait(seconds)
    heart, cues = trial.streams.get("heart"), trial.streams.get("cues")
    trial.measure(count=heart and heart["count"], age_s=heart and trial.time - heart.time)
    trial.measure(heard=cues is not None and cues["Ch1"] == "=Stück 1")
"""


def study(lsl, seconds=3):
    Path("mine.py").write_text(TASK, encoding="utf-8")
    Path("mine.toml").write_text(
        "format = 'study/1'\ntitle = 'Mine'\ntask = 'mine.py'\nscene = 'empty-room'\n"
        f"blocks = [{{ name = 'main', repeats = 2, auto_start_s = 0, settings = {{ seconds = {seconds} }} }}]\n{lsl}"
    )


def start(arguments):
    return subprocess.Popen([PROGRAM, *arguments.split()], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def finish(process, status=0):
    told = process.communicate(timeout=300)[0]
    assert process.returncode == status, told
    return told


def sightline(arguments, status=0):
    return finish(start(arguments), status)


def await_trial(run):
    while not any(json.loads(sightline(f"inspect {path} --json"))["trials"] for path in glob.glob("data/*/*/*.mcap")):
        assert run.poll() is None, run.communicate()[0]
        time.sleep(0.2)


class Heart(threading.Thread):
    """Counts its samples at 50 Hz, and keeps the time that it gave each."""

    def __init__(self, name="Polar <H10>", shift=0.0):
        super().__init__(daemon=True)
        info = pylsl.StreamInfo(name, "HR", 2, 50, "float32", f"serial-{id(self)}")
        info.set_channel_labels(["count", "BPM"])
        info.set_channel_units(["", "1/min"])
        self.outlet, self.shift, self.stamps = pylsl.StreamOutlet(info), shift, []
        self.is_silent = self.is_over = False
        self.start()

    def run(self):
        while not self.is_over:
            if not self.is_silent:
                self.stamps.append(pylsl.local_clock())
                self.outlet.push_sample([len(self.stamps) - 1, 72.3], self.stamps[-1] + self.shift)
            time.sleep(0.02)
        del self.outlet


def drain(inlet):
    values, stamps = inlet.pull_chunk(timeout=0.5, max_samples=20000)
    return values, np.array(stamps)


def both_ways():
    study(
        "[lsl]\npublish = ['markers', 'gaze', 'poses']\n"
        "[lsl.streams.heart]\ntype = 'hr'\nmeasures = ['bpm', 'count']\nread = true\n"
        "[lsl.streams.cues]\nname = 'Cues'\nread = true\n"
    )
    cues = pylsl.StreamOutlet(pylsl.StreamInfo("Cues", "Markers", 1, 0, "string", "cues"))
    heart = Heart()
    listed = sightline("streams")
    assert 'name = "Polar <H10>"' in listed and 'channels = ["count", "BPM"]' in listed, listed
    # The run waits for the heart's first sample, which gives us the time to connect.
    heart.is_silent = True
    Path("mine.toml").write_text(Path("mine.toml").read_text().replace("type = 'hr'", "type = 'hr'\nsilent_s = 60"))
    run, inlets = start(RUN), {}
    for name in ["markers", "gaze", "poses"]:
        (found,) = pylsl.resolve_byprop("name", f"Sightline {name}", timeout=40)
        inlets[name] = pylsl.StreamInlet(found, recover=True)
        inlets[name].open_stream(30)
        # Pulling waits for this, and by then the sender has gone.
        assert inlets[name].info(30).nominal_srate() == 0
    assert inlets["gaze"].info(30).get_channel_labels()[:2] == ["azimuth", "elevation"]
    assert abs(inlets["markers"].time_correction(30)) < 0.005
    heart.is_silent = False
    while run.poll() is None:
        cues.push_sample(["=Stück 1"])
        time.sleep(0.4)
    finish(run)
    (markers, marked), (gaze, gazed), (poses, _) = (drain(inlet) for inlet in inlets.values())
    markers = [marker for (marker,) in markers]
    expected = ["trial_start/1/main", "trial_end/1/completed", "trial_start/2/main", "trial_end/2/completed"]
    assert [marker for marker in markers if marker.startswith("trial")] == expected, markers
    assert "onset_staged" in markers

    sightline("replay data/mine/S/001.mcap --verify")
    sightline("export data --out csv")
    events, trials = pd.read_csv("csv/events.csv"), pd.read_csv("csv/trials.csv")
    starts = events[events.kind == "trial_started"].time_s.to_numpy()
    origins = marked[[marker.startswith("trial_start") for marker in markers]] - starts
    # The table of events is rounded to the millisecond.
    assert np.ptp(origins) < 0.0011, origins
    table = pd.read_csv("csv/stream_heart.csv")
    assert (table["count"].diff()[1:] == 1).all() and set(table.BPM) == {72.3} and len(table) > 100
    errors = np.array(heart.stamps)[table["count"].astype(int)] - origins[0] - table.time_s
    assert errors.abs().max() < 0.005, errors.describe()
    own = table[table.trial == 2]
    assert np.allclose(own.time_s - own.trial_time_s, starts[1], atol=0.001)
    assert np.allclose(trials.heart_count, table.groupby("trial")["count"].mean()) and np.allclose(trials.heart_bpm, 72.3)
    assert (trials.heard == 1).all() and (trials["count"] >= table.groupby("trial")["count"].min().to_numpy()).all()
    assert set(pd.read_csv("csv/stream_cues.csv").Ch1) == {"'=Stück 1"}
    looked = pd.read_csv("csv/gaze.csv")
    assert len(gaze) == len(looked) == len(poses) and np.allclose(gazed - origins[0], looked.time_s, atol=0.001)
    assert np.allclose([it[0] for it in gaze], looked.x_deg, atol=0.05, equal_nan=True)

    sightline("export data --out xdf --format xdf")
    streams, _ = pyxdf.load_xdf("xdf/mine_S_1_simulated.xdf", dejitter_timestamps=False)
    streams = {stream["info"]["name"][0]: stream for stream in streams}
    assert [marker for (marker,) in streams["Sightline markers"]["time_series"]] == markers
    assert np.allclose(streams["Sightline markers"]["time_stamps"], marked - origins[0], atol=0.001)
    assert np.allclose(streams["Polar <H10>"]["time_stamps"], table.time_s, atol=1e-6)
    assert np.allclose(streams["Polar <H10>"]["time_series"], table[["count", "BPM"]])
    assert streams["Polar <H10>"]["info"]["desc"][0]["channels"][0]["channel"][1]["unit"] == ["1/min"]
    assert streams["Cues"]["time_series"][0] == ["=Stück 1"]
    assert streams["Sightline poses"]["time_series"].shape == (len(poses), 21)

    sightline("export data --out bids --format bids")
    (physio,) = glob.glob("bids/sub-S/beh/*_recording-heart_physio.tsv.gz")
    assert pd.read_csv(physio, sep="\t", header=None)[1].dropna().tolist() == table["count"].tolist()
    validator = Path(sys.executable).with_name("bids-validator-deno")
    issues = json.loads(subprocess.run([validator, "bids", "--format", "json"], capture_output=True, check=False).stdout)["issues"]
    assert [issue for issue in issues["issues"] if issue["severity"] == "error"] == []

    for form in ["csv", "xdf"]:
        sightline(f"export data --out shared --format {form} --anonymise")
    shared = b"".join(path.read_bytes() for path in [*Path("shared").iterdir(), *Path("bids").rglob("*.tsv")])
    assert b"text-" in shared and not any(word.encode() in shared for word in ["Stück", "serial-"])


def refusals():
    study("[lsl.streams.heart]\ntype = 'HR'\nmeasures = ['pulse']\n")
    assert "The stream `heart` is missing: none has the type “HR”" in sightline(RUN, 1)
    Heart()
    assert "has no channel `pulse`" in (told := sightline(RUN, 1)) and "count, BPM" in told
    Heart("Next room")
    assert "2 streams could be `heart`" in sightline(RUN, 1)
    assert not glob.glob("data/*/*/*.mcap")


def silence():
    lsl = "[lsl.streams.heart]\ntype = 'HR'\nsilent_s = 2\nmeasures = ['bpm']\n"
    heart = Heart()
    for is_required, status in [("true", 1), ("false", 0)]:
        study(f"{lsl}required = {is_required}\n[lsl.streams.absent]\ntype = 'EEG'\nrequired = false\n", seconds=6)
        subprocess.run(["rm", "-rf", "data"], check=True)
        heart.is_silent = False
        run = start(RUN)
        await_trial(run)
        heart.is_silent = True
        assert ("`heart` has been silent" in finish(run, status)) == bool(status)
        sightline("export data --out csv")
        events = pd.read_csv("csv/events.csv")
        assert ("paused" in set(events.kind)) == bool(status)
        assert events[events.kind == "device"].data.str.contains("`absent` is missing").any()
    last = pd.read_csv("csv/trials.csv").iloc[-1]
    assert np.isnan(last.heart_bpm) and abs(last.heart_longest_gap_s - last.duration_s) < 0.002


def awkward_senders():
    study(
        "[lsl.streams.cues]\nname = 'Cues'\n[lsl.streams.heart]\nname = 'Band'\nrequired = false\n"
        "[lsl.streams.watch]\nname = 'Watch'\nsilent_s = 20\n",
        seconds=12,
    )
    cues = pylsl.StreamOutlet(pylsl.StreamInfo("Cues", "Markers", 1, 0, "string", "cues"))
    first, watch, run = Heart("Band"), Heart("Watch", shift=1.7e9), start(RUN)
    await_trial(run)
    cues.push_sample(["early"])
    began = pylsl.local_clock()
    time.sleep(1)
    first.is_over = True
    time.sleep(2)
    Heart("Band")
    time.sleep(14)
    cues.push_sample(["late"])
    ended = pylsl.local_clock()
    finish(run)
    sightline("export data --out csv")
    marks = pd.read_csv("csv/stream_cues.csv")
    assert marks.Ch1.tolist() == ["early", "late"] and abs(marks.time_s.diff()[1] - (ended - began)) < 0.1
    band = pd.read_csv("csv/stream_heart.csv")
    assert (band["count"].diff()[1:] != 1).sum() == 1 and band.time_s.is_monotonic_increasing
    table = pd.read_csv("csv/stream_watch.csv")
    errors = np.array(watch.stamps)[table["count"].astype(int)] - (began - marks.time_s[0]) - table.time_s
    assert errors.abs().median() < 0.05, errors.describe()
    assert "timed by its arrival" in Path("csv/events.csv").read_text()


def ports_and_kill():
    def sockets():
        return sum(len(Path(f"/proc/net/{kind}").read_text().splitlines()) - 1 for kind in ["tcp", "udp"])

    study("", seconds=100)
    run = start(RUN)
    await_trial(run)
    assert sockets() == 0
    run.kill()
    run.wait()
    study("[lsl]\npublish = ['markers']\n[lsl.streams.heart]\ntype = 'HR'\nsilent_s = 20\n", seconds=100)
    sightline("pilot mine.toml --participants 1 --data pilot")
    assert sockets() == 0

    subprocess.run(["rm", "-rf", "data"], check=True)
    heart, run = Heart(), start(RUN)
    await_trial(run)
    sent = len(heart.stamps)
    time.sleep(5)
    assert sockets() > 0
    run.kill()
    run.wait()
    sightline("export data --out csv")
    assert pd.read_csv("csv/stream_heart.csv")["count"].max() > sent


globals()[sys.argv[2]]()
print("passed")
