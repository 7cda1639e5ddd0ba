id: wfm_gate
label: WFM Gate
category: '[WFM]'
flags: [python]

parameters:
- id: labels
  label: Labels
  dtype: string
  default: lora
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
- id: mode
  label: Other Samples
  dtype: enum
  options: [zero, drop, tag]
  option_labels: [Become zero, Are dropped, Pass (tags only)]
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

outputs:
- domain: stream
  dtype: complex

asserts:
- ${ model != 'file' or __import__('os').path.isfile(__import__('os').path.expanduser(model_file)) }
- ${ samp_rate == 0 or 1 <= samp_rate <= 1e12 }
- ${ settling is None or settling >= 0 }
- ${ 'wfm' not in globals() or wfm.has_labels(model_file if model == 'file' else model, labels) }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.gate(
        ${labels},
        ${ model_file if model == 'file' else repr(str(model)) },
        mode='${mode}',
        samp_rate=${samp_rate},
        center_freq=${center_freq},
        settling=${settling},
    )
  callbacks:
  - set_samp_rate(${samp_rate})
  - set_center_freq(${center_freq})
  - set_labels(${labels})

documentation: |
  Lets through only the chosen labels (separate them with commas), so that a decoder sees only its
  own signal. A family, such as fsk, brings its kinds. A wfm_event tag marks the start of each
  burst, and some noise passes before and after it. Samples wait here until they are named: about
  50 ms, and 20,480 samples more.

  Sample Rate: 0 if it is unknown. Center Frequency: 0 if it is unknown. The rx_rate, rx_freq and
  rx_time tags of a radio override both. Settling Time: how much is skipped after a retune; None
  allows for what the driver of a USRP, an RTL-SDR or a HackRF still holds of the old frequency.

file_format: 1
