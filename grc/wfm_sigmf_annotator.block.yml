id: wfm_sigmf_annotator
label: WFM SigMF Annotator
category: '[WFM]'
flags: [python]

parameters:
- id: path
  label: Metadata File
  dtype: file_save
  default: capture.sigmf-meta
- id: samp_rate
  label: Sample Rate (Hz)
  dtype: real
  default: samp_rate
- id: center_freq
  label: Center Frequency (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if center_freq else 'part' }

inputs:
- domain: message
  id: events
  optional: false

asserts:
- ${ len(path) > 0 }
- ${ samp_rate == 0 or 1 <= samp_rate <= 1e12 }

templates:
  imports: from gnuradio import wfm
  make: wfm.sigmf_annotator(${path}, ${samp_rate}, ${center_freq})

documentation: |
  Writes events as annotations into a .sigmf-meta file. Your own annotations stay, and an earlier
  run's are replaced. If the file does not exist it is made, for the cf32 samples that File Sink
  writes.

file_format: 1
