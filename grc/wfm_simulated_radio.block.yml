id: wfm_simulated_radio
label: WFM Simulated Radio
category: '[WFM]'
flags: [python, throttle]

parameters:
- id: scene
  label: Scene
  dtype: enum
  options: [band, bursts, modulations, wifi, ble, zigbee, lora, wisun, halow, ook, fsk, lte]
  option_labels: [A busy band, 'Bursts, one at a time', Eleven modulations, Wi-Fi, BLE, Zigbee, LoRa, Wi-SUN, HaLow, OOK, FSK, LTE]
- id: kind
  label: Behaves As
  dtype: enum
  options: [usrp, rtlsdr, hackrf]
  option_labels: [USRP, RTL-SDR, HackRF]
  hide: part
- id: samp_rate
  label: Sample Rate (Hz)
  dtype: real
  default: samp_rate
- id: center_freq
  label: Center Frequency (Hz)
  dtype: real
  default: 868e6
- id: seed
  label: Seed
  dtype: int
  default: '0'
  category: Advanced
  hide: part

inputs:
- domain: message
  id: command
  optional: true
  hide: ${ kind != 'usrp' }
- domain: message
  id: cmd
  optional: true
  hide: ${ kind == 'usrp' }

outputs:
- domain: stream
  dtype: complex

asserts:
- ${ samp_rate >= 1 }
- ${ seed >= 0 }
- '${ samp_rate >= {''wifi'': 20e6, ''ble'': 2e6, ''zigbee'': 3e6, ''lte'': 1.92e6, ''band'': 1e6, ''halow'': 1e6}.get(scene, 0) }'

templates:
  imports: from gnuradio import wfm
  make: wfm.simulated_radio(${samp_rate}, ${center_freq}, '${scene}', ${seed}, kind='${kind}')
  callbacks:
  - set_center_freq(${center_freq})

documentation: |
  Plays a synthesised scene in a loop, in real time. The sample rate must be wide enough for the
  scene. (freq . HZ) retunes it. Its port, its tags and its delay after a retune are those of the
  chosen radio's source in this GNU Radio.

file_format: 1
