# Gives a Windows runner a second volume and an SMB share, and names them for later steps.
Set-StrictMode -Version 3
$ErrorActionPreference = 'Stop'

$commands = Join-Path $env:RUNNER_TEMP 'diskpart.txt'
Set-Content -Encoding Ascii $commands @"
create vdisk file="$env:RUNNER_TEMP\plans.vhdx" maximum=256 type=expandable
attach vdisk
create partition primary
format fs=ntfs quick
assign letter=P
"@
diskpart /s $commands
if ($LASTEXITCODE -ne 0) { throw "diskpart gave status $LASTEXITCODE" }

$folder = New-Item -ItemType Directory (Join-Path $env:RUNNER_TEMP 'share')
New-SmbShare -Name plans -Path $folder.FullName -FullAccess (whoami) | Out-Null

Add-Content $env:GITHUB_ENV 'PLANINSPECT_TEST_DRIVE=P:\', 'PLANINSPECT_TEST_SHARE=\\localhost\plans'
