id: wfm_sweep
label: WFM Sweep
category: '[WFM]'
flags: [python]

parameters:
- id: first
  label: First (Hz)
  dtype: real
  default: 2.41e9
- id: last
  label: Last (Hz)
  dtype: real
  default: 2.474e9
- id: step
  label: Step (Hz)
  dtype: real
  default: 16e6

inputs:
- domain: message
  id: tick
  optional: false

outputs:
- domain: message
  id: command
  optional: true

asserts:
- ${ 0 < first <= last }
- ${ step > 0 }

templates:
  imports: from gnuradio import wfm
  make: wfm.sweep(${first}, ${last}, ${step})

documentation: |
  Sends the next frequency to a USRP or Soapy source at each tick, as from a Message Strobe. Start
  the radio at the first frequency.

file_format: 1
