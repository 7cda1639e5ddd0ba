id: wfm_scanner
label: WFM Scanner
category: '[WFM]'
flags: [python]

parameters:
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
- id: bursts
  label: Output Bursts
  dtype: bool
  default: 'False'
  hide: part
- id: carriers
  label: Report Carriers
  dtype: bool
  default: 'False'
  hide: part
- id: update_interval
  label: Update Interval (s)
  dtype: real
  default: '0'
  category: Advanced
  hide: part
- id: settling
  label: Settling Time (s)
  dtype: raw
  default: None
  category: Advanced
  hide: part
- id: sensor
  label: Sensor Name
  dtype: string
  default: ''
  category: Advanced
  hide: part
- id: provider
  label: Execution Provider
  dtype: string
  default: cpu
  options: [cpu, cuda, tensorrt]
  option_labels: [CPU, CUDA, TensorRT]
  category: Advanced
  hide: part

inputs:
- domain: stream
  dtype: complex
- domain: message
  id: command
  optional: true

outputs:
- domain: message
  id: events
  optional: true
- domain: message
  id: label
  optional: true
- domain: message
  id: status
  optional: true
- domain: message
  id: bursts
  optional: true
  hide: ${ not bursts }

asserts:
- ${ model != 'file' or __import__('os').path.isfile(__import__('os').path.expanduser(model_file)) }
- ${ samp_rate == 0 or 1 <= samp_rate <= 1e12 }
- ${ update_interval >= 0 }
- ${ settling is None or settling >= 0 }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.scanner(
        ${ model_file if model == 'file' else repr(str(model)) },
        samp_rate=${samp_rate},
        center_freq=${center_freq},
        bursts=${bursts},
        carriers=${carriers},
        update_interval=${update_interval},
        settling=${settling},
        sensor=${sensor},
        provider=${provider},
    )
  callbacks:
  - set_samp_rate(${samp_rate})
  - set_center_freq(${center_freq})
  - set_model(${ model_file if model == 'file' else repr(str(model)) })

documentation: |
  Finds every signal in the band, in time and frequency, and names each. Events add
  freq_lower_edge, freq_upper_edge and snr_db.

  Sample Rate: 0 if it is unknown. Center Frequency: 0 if it is unknown. The rx_rate, rx_freq and
  rx_time tags of a USRP override both. Settling Time: how much is skipped after a retune.

  Update Interval: how often a continuous signal is reported; 0 leaves it to the model.

  events: a dictionary for each signal, with id, label, family, confidence, sample_start,
  sample_count, power_db and measurements such as symbol_rate. label: the latest label as a pair, for a QT GUI Message Edit Box. status: whether a
  command worked.

  Report Carriers: spurs, DC and other bare carriers become events, labelled carrier.

  bursts: a PDU of each event's samples at baseband. command: (model . FILE) swaps the model.

file_format: 1
