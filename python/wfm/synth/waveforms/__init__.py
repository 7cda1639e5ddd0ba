"""Every waveform, by the label that it carries, with its share of that label's scenes."""

from ..emitter import Emitter
from . import ble, dvbt, fsk, held_out, lora, lte, nr, ook, other, sigfox, voice, wifi, wisun, zigbee

FAMILIES: dict[str, dict[type[Emitter], float]] = {
    "wifi": {wifi.Ofdm: 5, wifi.HighEfficiency: 2, wifi.Dsss: 3},
    "lte": {lte.Downlink: 9, lte.Uplink: 1},
    "nr": {nr.Downlink: 1},
    "dvbt": {dvbt.Dvbt: 1},
    "ble": {ble.Ble: 1},
    "zigbee": {zigbee.Zigbee: 1},
    "lora": {lora.Lora: 1},
    "sigfox": {sigfox.Sigfox: 1},
    "wisun": {wisun.SunFsk: 3, wisun.SunOfdm: 2},
    "halow": {wifi.Halow: 1},
    "ook": {ook.Ook: 1},
    "fsk": {fsk.Telemetry: 11, fsk.WirelessMbus: 3, fsk.FourLevel: 3, fsk.PacketRadio: 6, fsk.Wideband: 1.5},
    "noise": {other.Silence: 5, other.Carrier: 1},
    "unknown": {
        other.SingleCarrier: 5,
        other.Multicarrier: 5,
        other.Voice: 1,
        voice.NarrowFm: 3,
        voice.AmplitudeVoice: 2,
        other.AngleModulated: 3,
        other.Sweep: 2,
        other.ManyTones: 1,
        other.NoiseBursts: 2,
        other.ResidualCarrier: 1.2,
        other.SwitchedCarrier: 1,
    },
    # For measuring `unknown` alone: no recipe may train or calibrate on these.
    "dab": {held_out.Dab: 1},
    "radar": {held_out.Radar: 1},
    "broadcast-fm": {held_out.BroadcastFm: 1},
    "analogue-tv": {held_out.AnalogueTv: 1},
}

HELD_OUT = ("dab", "radar", "broadcast-fm", "analogue-tv")
