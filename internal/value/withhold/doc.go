// Package withhold keeps secrets out of files and messages. No other package masks anything.
//
// Of a user's settings it keeps only what is known to be harmless, and puts a placeholder for the rest. What it has
// withheld becomes [Secrets], which are masked wherever a server or a program repeats them. In logged conversations it
// finds credentials by their names and shapes. Last, every file and both standard streams pass through a [Writer].
package withhold
