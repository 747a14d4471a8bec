/** Login plug-ins, as a company has its own. */
package com.example.jobs.login;
