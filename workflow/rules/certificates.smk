rule certificates:
    """Check each error and its correction in symbolic, rational or interval arithmetic."""
    input:
        CODE,
    output:
        CERTIFICATES,
    log:
        "logs/misclass/certificates.log",
    run:
        step("certificates", log, output=output[0])
