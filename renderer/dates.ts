const dateFormatter = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** Formats an ISO 8601 timestamp as `2 Jan 2027, 17:30`, in the local time zone. */
export const formatDate = (time: string) => dateFormatter.format(new Date(time));
