"""What tags, class names and phrases mean, as data. core/ has the code that looks them up."""
