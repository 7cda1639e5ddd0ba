id: wfm_channel
label: WFM Channel
category: '[WFM]'
flags: [python]

parameters:
- id: labels
  label: Labels
  dtype: string
  default: ook, fsk, unknown
- id: out_rate
  label: Output Rate (Hz)
  dtype: real
  default: 250e3
- id: model
  label: Model
  dtype: enum
  options: [technology, short-range, long-range, modulation, paper, file]
  option_labels: [Technology, Short-range, Long-range, Modulation, Paper, From a file]
- id: model_file
  label: Model File
  dtype: file_open
  default: ''
  hide: ${ 'none' if model == 'file' else 'all' }
- id: samp_rate
  label: Sample Rate (Hz)
  dtype: real
  default: samp_rate
- id: center_freq
  label: Center Frequency (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if center_freq else 'part' }
- id: settling
  label: Settling Time (s)
  dtype: raw
  default: None
  category: Advanced
  hide: part

inputs:
- domain: stream
  dtype: complex
- domain: message
  id: steer
  optional: true

outputs:
- domain: stream
  dtype: complex

asserts:
- ${ model != 'file' or __import__('os').path.isfile(__import__('os').path.expanduser(model_file)) }
- ${ 1 <= samp_rate <= 1e12 }
- ${ 1e-5 * samp_rate <= out_rate <= 100 * samp_rate }
- ${ settling is None or settling >= 0 }
- ${ 'wfm' not in globals() or wfm.has_labels(model_file if model == 'file' else model, labels) }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.channel(
        ${labels},
        out_rate=${out_rate},
        samp_rate=${samp_rate},
        center_freq=${center_freq},
        model=${ model_file if model == 'file' else repr(str(model)) },
        settling=${settling},
    )
  callbacks:
  - set_samp_rate(${samp_rate})
  - set_center_freq(${center_freq})
  - set_labels(${labels})

documentation: |
  Follows the signals of the chosen labels wherever they are in the band, and hands each on filtered,
  at 0 Hz and at the Output Rate, with silence between them. Separate labels with commas. A family,
  such as fsk, brings its kinds. `wfm info` lists a model's labels.

  Bursts that were on at once come out in turn. A signal that lasts keeps the channel. A wfm_event
  tag marks each event, and an rx_freq tag each new frequency. The output is up to 0.8 s behind.

  steer: (freq . HZ) stays at a frequency, as the Display's tune port sends it. (label . LABELS)
  follows labels again.

file_format: 1
