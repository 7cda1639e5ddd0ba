"""Other people's decoders accept our waveforms, so the framing that names them is the standards'."""

import shutil
import subprocess

import numpy as np
import pytest
import scipy.io.wavfile
import scipy.signal
from gnuradio.wfm.synth.waveforms import air_and_sea, fsk, two_way, voice
from support import noise
from transmitters import device, frequency, rendered


def decoded(program, *arguments, stdin=None):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *map(str, arguments)], input=stdin, capture_output=True, timeout=60)
    return done.stdout.decode(errors="replace")


def pcm(audio):
    return np.pad(audio * (16_000 / np.abs(audio).max()), 20_000).astype("<i2")


def cu8(samples):
    padded = np.pad(0.4 * samples, 100_000) + noise(len(samples) + 200_000) / 2
    return np.rint(127.5 + 127 * padded.astype("c8").view("f4")).astype("u1")


@pytest.mark.parametrize("baud", [512, 1200, 2400])
def test_multimon_reads_a_pager_s_address(baud):
    emitter = device(two_way.Pocsag, baud=baud, settling=0, lead=0)
    audio = pcm(frequency(rendered(emitter, 22050), 22050))
    text = decoded("multimon-ng", "-q", "-a", f"POCSAG{baud}", "-t", "raw", "-", stdin=audio.tobytes())
    assert f"Address: {emitter.pager:7}" in text


def test_multimon_reads_morse():
    emitter = device(voice.Morse, unevenness=0)
    emitter.unit = 0.06
    keying = rendered(emitter, 22050).real
    audio = pcm(np.pad(keying, 30_000) * np.sin(np.arange(len(keying) + 60_000) * (2 * np.pi * 700 / 22050)))
    text = decoded("multimon-ng", "-q", "-a", "MORSE_CW", "-d", 60, "-g", 60, "-t", "raw", "-", stdin=audio.tobytes())
    assert " ".join(emitter.text.split()[1:]) in " ".join(text.split())


def test_direwolf_reads_aprs():
    scipy.io.wavfile.write("a.wav", 48_000, pcm(frequency(rendered(device(voice.Aprs), 48e3), 48e3)))
    assert "N0CALL>APRS" in decoded("atest", "a.wav")


def test_direwolf_reads_a_ship_s_number():
    emitter = device(air_and_sea.Ais, settling=0)
    scipy.io.wavfile.write("a.wav", 48_000, pcm(frequency(rendered(emitter, 48e3), 48e3)))
    text = decoded("atest", "-B", "AIS", "a.wav")
    (payload,) = (line.split(",")[5] for line in text.splitlines() if "!AIVDM" in line)
    sextets = "".join(f"{ord(letter) - 48 - 8 * (ord(letter) > 87):06b}" for letter in payload)
    assert int(sextets[8:38], 2) == emitter.ship


@pytest.mark.parametrize("mode", ["T", "C"])
def test_rtl_433_reads_a_meter(mode):
    emitter = device(fsk.WirelessMbus, mode=mode, settling=0, lead=0)
    emitter.tune(np.random.default_rng(0), 100e3, 1, None)
    cu8(rendered(emitter, 1e6)).tofile("m_868.95M_1000k.cu8")
    text = decoded("rtl_433", "-R", 104, "-Y", "minmax", "-F", "json", "-r", "m_868.95M_1000k.cu8")
    assert '"Wireless-MBus"' in text and f'"mode" : "{mode}"' in text


def test_dump1090_reads_an_aircraft_s_address():
    emitter = device(air_and_sea.ModeS, is_coherent=True)
    replies = np.concatenate([np.pad(rendered(emitter, 12e6, seed), 6000) for seed in range(6)])
    cu8(scipy.signal.resample_poly(replies, 1, 5)).tofile("a.cu8")
    address = f"{int(''.join(map(str, emitter.address)), 2):06x}"
    assert decoded("dump1090-mutability", "--ifile", "a.cu8", "--raw").count(address) >= 4
