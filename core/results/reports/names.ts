export const JUNIT_NAME = 'junit.xml';
export const CTRF_NAME = 'ctrf.json';
export const HTML_NAME = 'report.html';
/** Holds the scenarios that report.html has no room for. */
export const HTML_DATA_FOLDER = 'report-data';
