# Reads and writes plans from PowerShell 5.1 or 7. Run from the repository's root.
param([Parameter(Mandatory)] [string] $Program)
Set-StrictMode -Version 3
$ErrorActionPreference = 'Stop'
$totals = 'Plan: 6 to add, 6 to change, 4 to destroy.'

function Assert-Run([int] $Status, [string] $Text, [scriptblock] $Command) {
    $ErrorActionPreference = 'Continue' # 5.1 takes a line on standard error for a failure
    $global:LASTEXITCODE = -1
    $printed = (& $Command 2>&1 | ForEach-Object { "$_" }) -join "`n"
    if ($LASTEXITCODE -ne $Status -or -not $printed.Contains($Text)) {
        throw "{$Command} in $dir should give status $Status and '$Text', but gave ${LASTEXITCODE}:`n$printed"
    }
}

function Assert-File([string] $Path, [string] $Text) {
    if (-not [IO.File]::ReadAllText($Path).Contains($Text)) { throw "$Path lacks '$Text'" }
}

function Use-HeldFile([string] $Path, [IO.FileShare] $Sharing, [scriptblock] $Work) {
    $handle = [IO.File]::Open($Path, 'Open', 'Read', $Sharing)
    try { & $Work } finally { $handle.Dispose() }
}

foreach ($root in $env:TEMP, $env:PLANINSPECT_TEST_DRIVE, $env:PLANINSPECT_TEST_SHARE) {
    if (-not $root) { throw 'set TEMP, PLANINSPECT_TEST_DRIVE and PLANINSPECT_TEST_SHARE' }
    $dir = Join-Path $root "powershell plans $PID"
    $plan, $json, $out, $missing = 'x.plan', 'x.json', 'out.txt', 'missing.plan' | ForEach-Object { Join-Path $dir $_ }
    New-Item -ItemType Directory $dir | Out-Null
    Copy-Item testdata/corpus/aws-stack/tf-1.15.5.plan $plan

    Assert-Run 0 $totals { & $Program $plan }
    Assert-Run 0 $totals { & $Program (Join-Path $dir '*.plan') }
    Assert-Run 2 $totals { & $Program -detailed-exitcode $plan }
    Assert-Run 1 '[not-found]' { & $Program $missing }

    # 5.1 redirects as UTF-16.
    Get-Content -Encoding UTF8 testdata/corpus/aws-stack/tf-1.15.5.json > $json
    Assert-Run 0 $totals { & $Program $json }
    Assert-Run 0 $totals { Get-Content $json | & $Program - }

    Assert-Run 0 '' { & $Program $plan --output $out }
    Assert-File $out $totals

    Use-HeldFile $plan Read { Assert-Run 0 $totals { & $Program $plan } }
    Use-HeldFile $plan None { Assert-Run 1 '[file-held]' { & $Program $plan } }

    [IO.File]::WriteAllText($out, 'the old report')
    Use-HeldFile $out Read { Assert-Run 1 'another program' { & $Program $plan --force --output $out } }
    Assert-File $out 'the old report'
    if (Get-ChildItem -Force $dir -Filter '.planinspect-*') { throw "a temporary file is left in $dir" }
    Assert-Run 0 '' { & $Program $plan --force --output $out }
    Assert-File $out $totals

    Remove-Item -Recurse -Force $dir
    "ok: $dir"
}
