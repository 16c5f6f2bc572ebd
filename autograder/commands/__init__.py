"""One module for each verb of the `course` command: it joins the stages and prints."""
