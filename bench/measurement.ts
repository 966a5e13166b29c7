/** One row of the report. `reference` is what Tender was measured beside, in the same run. */
export interface Measurement {
  name: string
  figure: string
  reference: string
  target: string
  met: boolean
}
