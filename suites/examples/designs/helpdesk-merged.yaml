# 38 tools in place of 48: the deprecated twins go, and each family becomes one tool with a choice.
design:
  add:
    - name: list_tickets
      description: List the tickets that have a status.
      parameters:
        type: object
        properties:
          status: {type: string, enum: [open, pending, solved]}
          limit: {type: integer, description: Most results to return}
        required: [status]
    - name: set_ticket_status
      description: Solve, close or reopen a ticket, or mark it as spam.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          status: {type: string, enum: [solved, closed, open, spam]}
        required: [ticket_id, status]
    - name: change_tag
      description: Add a tag to a ticket, or remove one.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          action: {type: string, enum: [add, remove]}
          tag: {type: string}
        required: [ticket_id, action, tag]
    - name: get_report
      description: Get the CSAT report or the ticket volume report.
      parameters:
        type: object
        properties:
          report: {type: string, enum: [csat, volume]}
          period: {type: string, enum: [day, week, month]}
        required: [report, period]
  remove: [fetch_ticket, find_tickets, get_user]
  map:
    list_open_tickets: {list_tickets: {status: open}}
    list_pending_tickets: {list_tickets: {status: pending}}
    list_solved_tickets: {list_tickets: {status: solved}}
    solve_ticket: {set_ticket_status: {status: solved}}
    close_ticket: {set_ticket_status: {status: closed}}
    reopen_ticket: {set_ticket_status: {status: open}}
    mark_spam: {set_ticket_status: {status: spam}}
    add_tag: {change_tag: {action: add}}
    remove_tag: {change_tag: {action: remove}}
    get_csat: {get_report: {report: csat}}
    get_volume: {get_report: {report: volume}}
