@echo off
rem Opens a terminal in which "sightline" is a command, in the folder that has the launcher's data.
set "PATH=%~dp0;%PATH%"
if not exist "%USERPROFILE%\Sightline" mkdir "%USERPROFILE%\Sightline"
cd /d "%USERPROFILE%\Sightline"
echo Try: sightline --help
cmd /k
