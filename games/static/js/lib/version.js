/** The fingerprint in the address of these scripts. */
export const SITE_VERSION = new URL("../..", import.meta.url).pathname.split("/").at(-2);
