@"%LOCALAPPDATA%\Programs\tender\resources\bin\tender.cmd" %*
