/** This page answered a form. Making it an ordinary entry of the history keeps a reload from sending that again. */

history.replaceState(null, "", "/account");
